import pytest

RULES = ("unknown-env-var", "unread-env-entry")
EXAMPLE = """
    DATABASE_URL=postgres://app:hunter2@db/app
    export WORKER_QUEUE_NAME="thumbs"
    # CACHE_TTL_SECONDS=60
    OPENAI_API_KEY=
"""


def test_near_misses_and_required_variables(project):
    code = """
        import os
        from os import environ, getenv

        os.environ["DATABASE_URL"], os.environ["HOME"], os.environ["GITHUB_SHA"]
        os.getenv("TEST_DATABASE_URL"), os.getenv("AZURE_OPENAI_API_KEY"), os.getenv("VERBOSE")
        os.getenv("DB_URL") or os.getenv("DATABASE_URL")
        getenv("DATABASE_URI")  # expect: unknown-env-var
        environ.get("WORKER_QUEUE", "default")  # expect: unknown-env-var
        env_int("CACHE_TTL", 5)  # expect: unknown-env-var
        os.environ["STRIPE_KEY"]  # expect: unknown-env-var
        os.environ["FROM_DOCKER"], os.environ["DOCUMENTED"], os.environ["SET_BY_CODE"]
        if os.getenv("USE_MAIL"):
            os.environ["MAIL_SERVER"]
    """
    before = {
        ".env.example": EXAMPLE,
        "Dockerfile": "FROM python\nENV FROM_DOCKER=1\n",
        "README.md": "Set `DOCUMENTED`.",
        "boot.py": 'import os\nos.environ.setdefault("SET_BY_CODE", "1")\n',
    }
    script = 'import os\nos.environ["RELEASE_NOTES"]\n'
    report = project.edit({"app.py": code, "scripts/release.py": script}, before, rules=RULES)

    assert report.findings[1].suggestions == ("WORKER_QUEUE_NAME",)
    assert (report.findings[1].evidence[0].path, report.findings[1].evidence[0].line) == (
        ".env.example",
        2,
    )
    assert "hunter2" not in repr(report)


def test_a_project_that_lists_nothing_may_require_anything(project):
    project.edit({"app.py": 'import os\nos.environ["STRIPE_KEY"]\n'}, rules=RULES)


def test_settings_classes(project):
    code = """
        from pydantic import BaseModel, Field
        from pydantic_settings import BaseSettings, SettingsConfigDict

        class Mail(BaseModel):
            host: str

        class Base(BaseSettings):
            model_config = SettingsConfigDict(env_prefix="APP_", env_nested_delimiter="__")

        class Settings(Base):
            api_token: str
            region: str
            mail: Mail
            url: str = Field(alias="SERVICE_URL")
            verbose: bool = False
            pool: int = 5  # expect: unknown-env-var
            bucket: str  # expect: unknown-env-var

        class Filled(BaseSettings):
            colour: str

        Filled(colour="red")
    """
    example = """
        API_TOKEN=hunter2  # expect: unread-env-entry
        APP_REGION=eu
        APP_MAIL__HOST=x
        APP_POOL_SIZE=5
        SERVICE_URL=x
    """
    report = project.edit({"conf.py": code}, {".env.example": example}, rules=RULES)

    assert report.findings[0].suggestions == ("APP_API_TOKEN",)
    assert "hunter2" not in repr(report)


def test_a_rename_in_the_list_strands_its_readers(project):
    before = {
        ".env.example": "QUEUE_NAME=a\nAPP_REGION=eu\nIMAGE_TAG=1\nMAIL_HOST=x\n",
        "Dockerfile": "FROM python\nENV MAIL_HOST=x\n",
        "app.py": """
            import os
            os.getenv("QUEUE_NAME")  # expect: unknown-env-var
            os.getenv("MAIL_HOST")
        """,
        "conf.py": """
            from pydantic_settings import BaseSettings
            class Settings(BaseSettings, env_prefix="app_"):
                region: str  # expect: unknown-env-var
        """,
        "compose.yaml": """
            services:
              app:
                image: app:${IMAGE_TAG}  # expect: unknown-env-var
        """,
    }
    renamed = b"\xef\xbb\xbfQUEUE=a\r\nAPP_ZONE=eu\r\nAPP_IMAGE_TAG=1\r\nMAIL_HOSTNAME=x\r\n"
    also = [(".env.example", 4, "unread-env-entry")]
    project.edit({".env.example": renamed}, before, also, rules=RULES)


def test_an_entry_renamed_in_place_strands_its_reader(project):
    code = """
        import os
        os.getenv("SMTP_HOST")  # expect: unknown-env-var
        os.getenv("VERBOSE")
    """
    before = {"app.py": code, ".env.example": "SMTP_HOST=a\nVERBOSE=1\n"}
    project.edit({".env.example": "MAIL_HOST=a\nSENTRY_DSN=b\n"}, before, rules=RULES)


def test_a_read_that_leaves_a_listed_name_for_a_variation_of_it(project):
    code = 'import os\nos.getenv("DB_HOST")\nos.getenv("DB_USER")\n'
    before = {"a.py": code, "b.py": code, ".env.example": "DB_HOST=a\nDB_USER=b\n"}
    after = """
        import os
        os.getenv("DB_HOST_MAIN")  # expect: unknown-env-var
        os.getenv("DB_USER")
        os.getenv("DB_USER_REPLICA")
    """
    project.edit({"a.py": after}, before, rules=RULES)


def test_a_renamed_entry_is_unread_though_a_script_sets_the_old_name(project):
    before = {
        "app.py": 'import os\nos.getenv("JOB_QUEUE")\n',
        "run.sh": "JOB_QUEUE=a python app.py\n",
        ".env.example": "JOB_QUEUE=a\n",
    }
    after = {".env.example": "JOB_QUEUE_MAIN=a  # expect: unread-env-entry\nSENTRY_DSN=b\n"}
    project.edit(after, before, rules=RULES)


def test_names_that_only_share_words_with_a_listed_one_pass(project):
    files = {
        ".env.example": "DATABASE_READ_ONLY_URL=a\nCHAT_API_KEY=b\n",
        "settings.py": 'import os\nos.getenv("READ_ONLY")\n',
        "compose.yaml": """
            services:
              app:
                environment:
                  - CHAT_API_KEY=${CHAT_API_KEY}
                  - FREE_CHAT_API_KEY=${FREE_CHAT_API_KEY}
        """,
    }
    project.edit(files, rules=RULES)


def test_compose_and_tests_are_held_to_the_names_that_they_read(project):
    compose = """
        services:
          app:
            image: app:${TAG}
            command: serve --tag ${TAG_NEW}  # expect: unknown-env-var
            user: ${SMTP_USER}  # expect: unknown-env-var
    """
    test = """
        import os
        os.getenv("TAG_NEXT")  # expect: unknown-env-var
        os.getenv("TAG_OF_TEST")
    """
    before = {
        ".env.example": "TAG=1\nSMTP_USER=a\n",
        "compose.yaml": compose.replace("TAG_NEW", "TAG"),
        "tests/test_app.py": test.replace("TAG_NEXT", "TAG"),
    }
    after = {
        ".env.example": "TAG=1\nMAIL_USER=a\n",
        "compose.yaml": compose,
        "tests/test_app.py": test,
    }
    project.edit(after, before, rules=RULES)


def test_a_variable_that_its_own_workflow_uses_is_no_near_miss(project):
    workflow = """
    on: push
    env: {REGISTRY: a, SITE_IMAGE: b}
    jobs:
      push:
        runs-on: ubuntu-latest
        steps:
          - run: echo $REGISTRY
          - run: echo $REGISTRY/${{ env.SITE_IMAGE }}
    """
    source = """
    import os
    os.getenv("SITE_DOMAIN", "a")
    os.getenv("SITE_IMAGES")  # expect: unknown-env-var
    """
    project.edit({"app.py": source}, {".github/workflows/push.yml": workflow})


def test_a_documented_variable_is_no_guess_at_another(project):
    source = """
    import os
    os.getenv("SITE_NAME"), os.getenv("SITE_DOTENV_PATH")
    os.getenv("SITE_DOTENV_FILE")  # expect: unknown-env-var
    """
    before = {".env.example": "SITE_NAME=\nSITE_DOTENV=\n", "README.md": "Set SITE_DOTENV_PATH.\n"}
    project.edit({"app.py": source}, before)


@pytest.mark.parametrize(("reader", "mark"), [("env.db()", ""), ("{}", "expect: unknown-env-var")])
def test_a_variable_that_a_helper_reads_unnamed(project, reader, mark):
    settings = f"import os\nINSTALLED_APPS = [os.getenv('DEBUG')]\ndef load(env): return {reader}\n"
    before = {".env.example": "DEBUG=\nDATABASE_URL=\n", "settings.py": settings}
    project.edit({"app.py": f"import os\nos.getenv('REPOSITORY_URL')  # {mark}\n"}, before)


def test_names_that_only_share_some_letters_or_an_ending(project):
    source = """
    import os
    os.getenv("DEFAULT_REDIRECT_URL"), os.getenv("ADMIN_TEAM_API_KEY")
    os.getenv("TEAM_API_KEY")  # expect: unknown-env-var
    """
    project.edit({"app.py": source}, {".env.example": "REDIS_URL=\nAPI_KEY=\n"})

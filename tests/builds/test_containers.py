"""Dockerfiles and compose files."""

import pytest

FILES = {"api/main.py": "", "api/requirements.txt": "", "shared/a.py": "", ".gitignore": "dist\n"}
COPIES_MAIN = "FROM x\nCOPY main.py /\n"


def test_dockerfile(project):
    dockerfile = """
        FROM python:3.12 AS build
        FROM python:3.12
        WORKDIR /srv
        COPY --from=builder /a /a
        COPY --from=busybox /bin/sh /sh
        COPY --chown=a:b api/*.txt dist/app $SOURCE /opt/
        ADD https://example.com/a.txt /opt/
        COPY ["shared", "Shared", "/opt/"]
        COPY <<EOF /opt/note
        COPY nothing /
        EOF
        RUN --mount=type=bind,source=uv.lock,target=/uv.lock true
        COPY api/ .
        RUN pip install -r requirements.txt && echo > made.py && python made.py
        CMD ["python", "/srv/server.py"]
        """
    lines = [(4, "unknown-build-stage"), *((line, "missing-path") for line in (8, 12, 15))]
    project.edit({"Dockerfile": dockerfile}, FILES, also=[("Dockerfile", *n) for n in lines])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("compose.yaml", "services:\n  a:\n    build: {context: %s, dockerfile: $FILE}"),
        ("Makefile", "image:\n\tdocker build -t a -f api/Dockerfile %s\n"),
        (
            ".github/workflows/a.yml",
            "on: push\njobs:\n  a:\n    runs-on: x\n    steps:\n"
            "    - uses: docker/build-push-action@v6\n"
            "      with: {context: %s, file: api/Dockerfile}\n",
        ),
    ],
)
def test_the_context_comes_from_the_build(project, path, text):
    right = (text % "api").replace("$FILE", "Dockerfile")
    wrong = (text % ".").replace("$FILE", "api/Dockerfile")
    project.edit({path: right, "api/Dockerfile": COPIES_MAIN}, FILES)
    project.edit({path: wrong}, also=[("api/Dockerfile", 2, "missing-path")])


def test_without_a_build_any_fitting_context_will_do(project):
    partly = "FROM x\nCOPY main.py /\nCOPY mains.py /\n"
    project.edit(
        {"docker/a.Dockerfile": COPIES_MAIN, "docker/b.Dockerfile": partly},
        FILES,
        also=[("docker/b.Dockerfile", 3, "missing-path")],
    )


def test_a_file_that_is_made_for_the_build_passes(project):
    makefile = "image:\n\tuv export -o pins.txt\n\tdocker build .\n"
    project.edit({"Makefile": makefile, "Dockerfile": "FROM x\nCOPY pins.txt /\n"}, FILES)


@pytest.mark.parametrize(
    ("ignored", "lines"),
    [
        ("*.txt", []),
        ("**/*.txt", [2]),
        ("*\n!api/main.py", [2]),
        ("./api/", [2, 3]),
        ("*\n!api", []),
    ],
)
def test_dockerignore(project, ignored, lines):
    before = {**FILES, "Dockerfile": "FROM x\nCOPY api/requirements.txt /\nCOPY api /\n"}
    also = [("Dockerfile", line, "excluded-from-context") for line in lines]
    project.edit({".dockerignore": ignored}, before, also=also)


def test_compose(project):
    compose = """
        include: [more/compose.yaml]
        services:
          api:
            build:
              context: api
              target: prod  # expect: unknown-build-stage
            env_file:
              - .env
              - local.env
              - worker.env  # expect: missing-path
              - {path: extra.env, required: false}
            depends_on:
              db: {condition: service_healthy}
              cache: {condition: service_started}  # expect: unknown-service
            volumes:
              - ./data:/data
              - files:/files
              - uploads:/uploads  # expect: unknown-service
              - ./nginx.conf:/etc/nginx.conf  # expect: missing-path
            networks: [default, back]  # expect: unknown-service
          worker:
            build: ./worker  # expect: missing-path
          shared:
            build: shared  # expect: missing-path
          other:
            extends: {file: more/compose.yaml, service: pg}  # expect: unknown-service
        volumes:
          files:
        """
    project.edit(
        {
            "compose.yaml": compose,
            "compose.prod.yaml": "services:\n  api:\n    depends_on: [worker]\n",
            "more/compose.yaml": "services:\n  db:\n    image: postgres\n",
            "api/Dockerfile": "FROM x AS dev\n",
            ".docker/compose.yaml": "services:\n  api:\n    build: api\n",
            "local.env.example": "",
        },
        FILES,
    )


def test_commands_after_a_copy_with_a_wildcard(project):
    dockerfile = """
        FROM node
        WORKDIR /app
        COPY package*.json ./
        COPY . .
        RUN npm run build
        RUN npm run bundle  # expect: unknown-target
    """
    project.edit({"Dockerfile": dockerfile}, {"package.json": '{"scripts": {"build": "true"}}'})


def test_commands_are_read_in_the_context_that_has_the_sources(project):
    files = {
        "Makefile": "dev:\n\tdocker compose -f examples/compose.a.yml --project-directory . up\n",
        "examples/compose.a.yml": """
            services:
              app:
                build: {context: ., dockerfile: Dockerfile}
        """,
        "scripts/start.sh": "",
        "app.conf": "",
        "Dockerfile": """
            FROM python
            WORKDIR /app
            COPY app.conf /etc/
            COPY . /app
            RUN chmod +x /app/scripts/start.sh
            RUN chmod +x /app/scripts/stop.sh  # expect: missing-path
        """,
    }
    project.edit(files)

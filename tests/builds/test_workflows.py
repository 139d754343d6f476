"""GitHub workflows and GitLab pipelines."""

FILES = {
    "tools/gen.py": "",
    ".github/actions/setup/action.yml": """
        name: setup
        description: setup
        inputs: {version: {description: x}}
        runs: {using: composite, steps: []}
        """,
    ".github/workflows/shared.yml": """
        on: {workflow_call: {inputs: {target: {type: string}}}}
        jobs: {a: {runs-on: x, steps: [{run: "true"}]}}
        """,
}


def test_github(project):
    workflow = """
        on: push
        env: {TOOLS: tools}
        jobs:
          test:
            runs-on: x
            outputs: {tag: "${{ steps.meta.outputs.tag }}"}
            defaults: {run: {working-directory: tools}}
            steps:
              - uses: actions/checkout@v5
              - uses: ./.github/actions/prepare  # expect: missing-path
              - uses: ./.github/actions/setup
                with: {python: "3"}  # expect: unknown-ci-name
              - id: meta
                run: python gen.py ${{ matrix.x }}
              - run: python ${{ env.TOOLS }}/gen.py  # expect: missing-path
              - run: python ${{ github.workspace }}/$TOOLS/gen.py
              - if: steps.metadata.outputs.tag  # expect: unknown-ci-name
                shell: python
                run: python = "x.py"
              - uses: actions/download-artifact@v5
                with: {path: tools/kit}
              - run: sh kit/setup.sh
          deploy:
            needs: [test, lint]  # expect: unknown-ci-name
            if: needs.test.outputs.version  # expect: unknown-ci-name
            uses: ./.github/workflows/shared.yml
            with: {target: a, region: b}  # expect: unknown-ci-name
          nested:
            runs-on: x
            steps:
              - uses: actions/checkout@v5
                with: {path: own}
              - run: python tools/gen.py && python gen.py  # expect: missing-path
                working-directory: own
          foreign:
            runs-on: x
            steps:
              - uses: actions/checkout@v5
                with: {repository: example/other}
              - run: make theirs && python theirs.py
        """
    project.edit({".github/workflows/ci.yml": workflow}, FILES)


def test_removing_an_action_strands_its_caller(project):
    workflow = """
        on: push
        jobs:
          a:
            runs-on: x
            steps:
              - uses: ./.github/actions/setup  # expect: missing-path
        """
    before = {**FILES, ".github/workflows/ci.yml": workflow}
    project.edit({".github/actions/setup/action.yml": None}, before)


def test_gitlab(project):
    pipeline = """
        include:
          - local: /ci/base.yml
        stages: [build, check]
        build:
          stage: build
          script: [./configure-all]  # expect: missing-path
          artifacts: {paths: [out/]}
        test:
          extends: .in-tools
          stage: test  # expect: unknown-ci-name
          needs:
            - build
            - {job: docs, optional: true}
            - job: lint  # expect: unknown-ci-name
          script:
            - python gen.py
            - python ../out/made.py
            - python tools/gen.py  # expect: missing-path
          after_script: [python tools/gen.py]
        other:
          extends: .python  # expect: unknown-ci-name
          script:
            - !reference [.in-tools, before_script]
            - python gen.py
        """
    base = ".in-tools:\n  before_script: [cd tools]\n"
    project.edit({".gitlab-ci.yml": pipeline, "ci/base.yml": base}, FILES)


def test_a_gitlab_template_can_define_any_job(project):
    pipeline = "include: [{template: Auto.yml}]\na: {extends: .auto, script: [python theirs.py]}\n"
    project.edit({".gitlab-ci.yml": pipeline}, FILES)


def test_a_moved_file_in_a_containers_command(project):
    workflow = """
        on: push
        jobs:
          test:
            runs-on: ubuntu-latest
            steps:
              - run: docker run --rm app pytest e2e/test_a.py  # expect: missing-path
              - run: rm e2e/test_a.py
    """
    before = {".github/workflows/ci.yml": workflow, "e2e/test_a.py": "a = 1\n"}
    project.edit({"e2e/test_a.py": None, "e2e/test_b.py": "a = 1\n"}, before)

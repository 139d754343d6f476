"""The rules that only build files can break. Those of commands come with the shell reader."""

from factlint.api import Rule

UNKNOWN_CI_NAME = Rule(
    "unknown-ci-name",
    "A CI job, step id, stage, input or output that is not defined",
    """\
In GitHub workflows, checks `needs`, the step ids and job outputs that expressions read, and the
inputs and secrets passed to a local workflow or composite action. In GitLab pipelines, checks
`needs`, `dependencies`, `extends`, `!reference` and `stage`, across local includes.

```yaml
deploy:
  needs: [tests]    # the job is called test
```

Use the name that is defined.

A GitLab pipeline that includes a template, a component or another project's file can get any
name from there, so its names are not checked.
""",
)
UNKNOWN_STAGE = Rule(
    "unknown-build-stage",
    "A Docker build stage that the Dockerfile does not define",
    """\
Checks `COPY --from`, `FROM` and a compose file's `build.target` against the Dockerfile's stages.

```dockerfile
FROM python:3.12 AS build
FROM python:3.12-slim
COPY --from=builder /app /app
```

Use the name after `AS`.

Docker takes an unknown name for an image. So a name is reported only if an earlier stage is left
unused, the name looks like a stage's, and no build in the repository supplies it.
""",
)
EXCLUDED_FROM_CONTEXT = Rule(
    "excluded-from-context",
    "A Dockerfile copies a file that .dockerignore keeps out of the build context",
    """\
Checks the sources of `COPY` and `ADD` against the `.dockerignore` of each context that the image
is built in, or against the Dockerfile's own `NAME.dockerignore`.

```dockerfile
# .dockerignore has *.txt
COPY stopwords.txt ./
```

Add `!stopwords.txt` to `.dockerignore`, or do not copy the file.

Sources with wildcards are not checked.
""",
)

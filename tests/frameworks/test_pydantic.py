"""Fields that Pydantic's decorators name."""


def test_a_renamed_field_strands_the_validators_of_a_subclass(project):
    base = """
        from pydantic import BaseModel

        class Account(BaseModel):
            {name}: str
        """
    report = project.edit(
        before={
            "base.py": base.format(name="email"),
            "users.py": """
            from pydantic import field_validator

            from base import Account

            class User(Account):
                age: int

                @field_validator("age", "email")  # expect: unknown-pydantic-field
                def strip(cls, value): ...

                @field_validator("email", check_fields=False)
                def lower(cls, value): ...

            class Lowering:
                @field_validator("email")
                def lower(cls, value): ...
            """,
        },
        after={"base.py": base.format(name="email_address")},
    )
    assert report.findings[0].suggestions[0] == "email_address"

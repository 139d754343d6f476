from factlint.api.frameworks import is_derived_name
from factlint.changes.change import against_head
from factlint.engine.check import Options, start_run
from factlint.engine.workspace import Workspace

FILES = {
    "shop/models.py": """
        from django.db import models

        class Noted(models.Model):
            editor = models.ForeignKey("auth.User", models.CASCADE, related_name="%(class)s_edits")

        class PrintedBook(Noted):
            author: "Author" = models.ForeignKey("Author", models.CASCADE)
            status = models.CharField(choices=[])
            added = models.DateField()

        class MoneyField(models.DecimalField):
            def contribute_to_class(self, cls, name):
                cls.add_to_class(f"{name}_currency", models.CharField())

        class Offer(models.Model):
            price = MoneyField()

        cheapest = Offer.objects.annotate(models.Min("price"))
    """,
    "shop/migrations/0001_initial.py": """
        from django.db import migrations, models
        migrations.AddField("offer", name="seller", field=models.ForeignKey("auth.User"))
    """,
    "cli.py": """
        parser.add_argument("--dry-run")
        click.option("--colour-mode/--no-colour-mode")
    """,
    "cloud.py": """
        import boto3
        boto3.client("dynamodb"), boto3.client("wafv2"), boto3.resource("ec2")
    """,
    "order.proto": "message Order { string buyer_note = 1; }",
}
DERIVED = """
    author_id printedbook_set printedbook noted_ptr noted_ptr_id get_status_display
    get_next_by_added printedbook_edits price_currency price__min logentry_set content_type_id
    dry_run colour_mode buyer_note batch_write_item list_web_acls NoSuchKey Table
    ConditionalCheckFailedException wait_until_running private_dns_name
"""
INVENTED = """
    status_id writer_id printedbook_sets magazine_set get_colour_display get_next_by_sold
    magazine_edits cost_currency price__max dry_runs dry batch_write_items NoSuchKeys
    wait_until_ready send_templated_email seller_id
"""


def test_only_names_that_follow_from_declarations_are_derived(project):
    project.commit(FILES)
    with Workspace(project.root) as workspace:
        change = against_head(workspace.repository, workspace.working_tree())
        truth = start_run(workspace, change, Options(python=str(project.python))).truth(
            change.after
        )
        names = [*DERIVED.split(), *INVENTED.split()]

        assert [name for name in names if is_derived_name(truth, name, "a.py")] == DERIVED.split()
        assert is_derived_name(truth, "seller_id", "shop/migrations/0002_fill.py")

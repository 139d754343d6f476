RULES = ("unknown-django-member", "unknown-django-field", "unknown-django-model")


def test_members_of_models_managers_and_querysets(site, repairs):
    views = """
        from django.contrib.auth import get_user_model
        from django.shortcuts import get_object_or_404
        from shop.models import Author, Book, Review, Tag

        def newest():
            return Book.objects.latest("added")

        def view(request, review: Review):
            book = get_object_or_404(Book, pk=1)
            book.author_id, book.get_status_display(), book.get_next_by_added(), book.ebook.size
            book.review_set.all(), book.tags.add(1), book.label, book.id, Book.DoesNotExist
            book.owner.book_owned, book.owner.email, book.size
            book.stars  # expect: unknown-django-member
            book.get_title_display()  # expect: unknown-django-member
            book.author.book_set  # expect: unknown-django-member
            review.book.reviews  # expect: unknown-django-member
            newest().name  # expect: unknown-django-member
            for tag in Tag.objects.popular():
                tag.anything
            for tag in book.tags.all():
                tag.word, tag.uses, tag.book_set
                tag.id  # expect: unknown-django-member
            author, _ = Author.objects.get_or_create(name="Ada")
            author.books.in_print()
            author.title  # expect: unknown-django-member
            if hasattr(author, "title"):
                author.title
            author.cached = 1
            author.cached
            get_user_model().objects.get().name  # expect: unknown-django-member
            request.user.is_authenticated, request.user.book_owned
            request.user.author  # expect: unknown-django-member
            Book.objects.in_print(), Book.objects.filter().in_print(), Book.objects.all().delete()
            Book.objects.delete()  # expect: unknown-django-member
            Book.objects.all().save()  # expect: unknown-django-member
            Tag.objects.filter().popular()  # expect: unknown-django-member
            Author.objects.filter_by(name="Ada")  # expect: unknown-django-member
            Author.objects.values("name").first().keys()
    """
    report = site.edit({"shop/views.py": views}, rules=RULES)

    assert repairs(report).items() >= {"book_set": "books", "filter_by": "filter"}.items()


def test_field_names_in_queries(site, repairs):
    queries = """
        from django.core.exceptions import FieldError
        from django.db.models import Avg, Count, F, OuterRef, Prefetch, Q, Subquery, Value
        from shop.models import Author, Book, Ebook, Review, Tag

        def valid(extra):
            Book.objects.filter(author__name__icontains="a", added__year__gte=1, author__in=[])
            Book.objects.filter(review__stars=5, ebook__size=1, owner__email="", author_id=1)
            Author.objects.filter(details__any__key=1, books__tags__pk="x").order_by("?", "-pk")
            Author.objects.annotate(Count("books"), n=Avg("books__review__stars")).filter(n__gt=1)
            Author.objects.annotate(Count("books")).order_by("-books__count")
            Author.objects.annotate(**extra).filter(anything=1)
            Author.objects.annotate(x=Value("text"), y=Subquery(Book.objects.values("title")))
            Book.objects.filter(title=OuterRef("name")).select_related("author", "ebook")
            Book.objects.prefetch_related("review_set", Prefetch("author__books"))
            Tag.objects.filter(uses__gt=1)
            Ebook(title="", book_ptr_id=1, author_id=1, pk=1)
            try:
                Book.objects.filter(nothing=1)
            except FieldError:
                pass

        def invalid():
            Book.objects.filter(author__full_name="a")  # expect: unknown-django-field
            Book.objects.filter(title__icontain="a")  # expect: unknown-django-field
            Book.objects.filter(title__length=1)  # expect: unknown-django-field
            Book.objects.filter(author__icontains="a")  # expect: unknown-django-field
            Book.objects.filter(review_set__stars=5)  # expect: unknown-django-field
            Book.objects.exclude(label="a")  # expect: unknown-django-field
            Book.objects.filter(Q(title="a") | ~Q(stars=1))  # expect: unknown-django-field
            Book.objects.order_by("-added_at")  # expect: unknown-django-field
            Book.objects.select_related("tags")  # expect: unknown-django-field
            Book.objects.prefetch_related("reviews")  # expect: unknown-django-field
            Author.objects.annotate(n=Count("book"))  # expect: unknown-django-field
            Review.objects.update(stars=F("rating") + 1)  # expect: unknown-django-field
            Review.objects.create(rating=1)  # expect: unknown-django-field
            Review.objects.get_or_create(defaults={"name": 1})  # expect: unknown-django-field
            review = Review(title="a")  # expect: unknown-django-field
            review.save(update_fields=["star"])  # expect: unknown-django-field
    """
    report = site.edit({"shop/queries.py": queries}, rules=RULES)

    wanted = {"full_name": "name", "icontain": "icontains", "added_at": "added", "book": "books"}
    assert repairs(report).items() >= {**wanted, "review_set": "review"}.items()
    first = report.findings[0]
    assert first.excerpt[first.span.column - 1 : first.span.end_column - 1] == "full_name"


def test_options_of_forms_views_admins_and_models(site):
    options = """
        from django import forms
        from django.contrib import admin
        from django.db import models
        from django.views.generic import CreateView
        from shop.models import Book

        class BookForm(forms.ModelForm):
            note = forms.CharField()

            class Meta:
                model = Book
                fields = ["title", "note", "stars"]  # expect: unknown-django-field

        class BookCreate(CreateView):
            model = Book
            fields = ["title", "name"]  # expect: unknown-django-field

        @admin.register(Book)
        class BookAdmin(admin.ModelAdmin):
            list_display = ["label", "cover", "__str__", "price"]  # expect: unknown-django-field
            search_fields = ["^title", "author__title"]  # expect: unknown-django-field
            list_filter = ["status", ("added", admin.DateFieldListFilter)]

            def cover(self, book): ...

        class Shelf(models.Model):
            book = models.ForeignKey("shop.Books", models.CASCADE)  # expect: unknown-django-model
            keeper = models.ForeignKey("auth.User", models.CASCADE)
            supplier = models.ForeignKey("not_installed.Supplier", models.CASCADE)

            class Meta:
                ordering = ["-book", "position"]  # expect: unknown-django-field
    """
    site.edit({"shop/options.py": options}, rules=RULES)


def test_models_that_may_have_more_than_they_show(site):
    models = """
        from django.db import models
        from django.db.models.functions import Length
        from not_installed import Tree, TagsField

        models.CharField.register_lookup(Length)

        class Maker(models.base.ModelBase):
            def __new__(cls, name, bases, attributes):
                attributes[name.lower()] = models.IntegerField()
                return super().__new__(cls, name, bases, attributes)

        class Made(models.Model, metaclass=Maker): ...

        class Node(Tree, models.Model): ...

        def with_flags(model):
            for flag in "ab":
                setattr(model, f"has_{flag}", True)
            return model

        @with_flags
        class Flagged(models.Model): ...

        class Note(models.Model):
            text = models.CharField()
            labels = TagsField()

        Note.add_to_class("rank", models.IntegerField())

        Made.objects.filter(made=1), Node.objects.get().depth, Flagged.has_a
        Note.objects.filter(rank=1, labels__any=1, text__length=1).first().labels_id
        Note.objects.filter(depth=1)  # expect: unknown-django-field
    """
    site.edit({"notes/__init__.py": "", "notes/models.py": models}, rules=RULES)


def test_a_rename_strands_every_derived_spelling(site):
    models = (site.root / "shop/models.py").read_text()
    head = "from shop.models import Author, Book, Review\n"
    uses = {
        "a.py": head + "Book.objects.get().author_id  # expect: unknown-django-member\n",
        "b.py": head
        + "Review.objects.filter(book__title__gt='')  # expect: unknown-django-field\n",
        "c.py": head + "Author.objects.get().books  # expect: unknown-django-member\n",
        "d.py": head + "Book.objects.filter(status='p').first().tags\n",
    }
    for old, new in (("author =", "writer ="), ("title =", "heading ="), ('"books"', '"works"')):
        models = models.replace(old, new)
    models = models.replace("self.title", "self.heading")

    report = site.edit({"shop/models.py": models}, before=uses, rules=RULES)

    assert all(finding.stranded for finding in report.findings)


def test_an_attribute_that_a_subclass_replaces_has_no_one_model(site):
    tests = """
        from shop.models import Author, Book

        class Base:
            model = Author

            def setUp(self):
                self.row = self.model.objects.get()
                self.author = Author.objects.get()

        class OnBooks(Base):
            model = Book

            def test(self):
                self.row.title
                self.author.title  # expect: unknown-django-member
    """
    site.edit({"shop/tests.py": tests}, rules=RULES)


def test_a_field_that_an_annotation_reads_is_not_made_by_it(project):
    project.edit(
        {
            "crm/__init__.py": "",
            "crm/models.py": """
        from django.db import models

        class Customer(models.Model):
            name = models.TextField()

        Customer.objects.annotate(total=models.FilteredRelation("orders"))
        Customer.objects.get().total
        Customer.objects.get().orders  # expect: unknown-django-member
        """,
        },
        rules=["unknown-django-member"],
    )

RULES = ("unknown-sqlalchemy-name",)
MODELS = """
    from sqlalchemy import ForeignKey
    from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

    class Base(DeclarativeBase): ...

    class Keyed:
        id: Mapped[int] = mapped_column(primary_key=True)

    class User(Keyed, Base):
        __tablename__ = "users"
        name: Mapped[str]
        posts: Mapped[list["Post"]] = relationship(back_populates="author")

    class Post(Keyed, Base):
        __tablename__ = "posts"
        title: Mapped[str] = mapped_column("heading")
        user_id = mapped_column(ForeignKey("users.id"))
        author: Mapped[User] = relationship(back_populates="posts")
        editor = relationship("User", backref="edited")
"""


def test_members_and_keywords(project, repairs):
    queries = """
        from sqlalchemy import select
        from models import Post, User

        def run(session):
            User(name="a", id=1).edited, User.metadata, User.__table__
            User(username="a")  # expect: unknown-sqlalchemy-name
            select(User).where(User.title == "a")  # expect: unknown-sqlalchemy-name
            session.query(Post).filter_by(name="a")  # expect: unknown-sqlalchemy-name
            session.query(Post).join(User).filter_by(name="a").first().title
            session.get(Post, 1).author.email  # expect: unknown-sqlalchemy-name
            session.execute(select(User)).first().User
            for user in session.execute(select(User)).scalars().all():
                for post in user.posts:
                    post.title
                    post.heading  # expect: unknown-sqlalchemy-name
    """
    report = project.edit({"queries.py": queries}, {"models.py": MODELS}, rules=RULES)

    assert repairs(report)["username"] == "name"


def test_strings_that_link_models(project, repairs):
    comments = """
        from sqlalchemy import Column, ForeignKey
        from sqlalchemy.orm import relationship
        from models import Base

        class Comment(Base):
            __tablename__ = "comments"
            about = Column(ForeignKey("posts.heading"))
            post_id = Column(ForeignKey("post.id"))  # expect: unknown-sqlalchemy-name
            user_id = Column(ForeignKey("users.user_id"))  # expect: unknown-sqlalchemy-name
            user = relationship("Users")  # expect: unknown-sqlalchemy-name
            post = relationship("Post", back_populates="notes")  # expect: unknown-sqlalchemy-name
    """
    report = project.edit({"comments.py": comments}, {"models.py": MODELS}, rules=RULES)

    assert repairs(report).items() >= {"post": "posts", "Users": "User"}.items()


def test_older_styles_and_open_classes(project):
    models = """
        from flask_sqlalchemy import SQLAlchemy
        from sqlalchemy import Column, Integer, Table
        from sqlalchemy.orm import declarative_base

        db = SQLAlchemy()
        Old = declarative_base()

        class Account(Old):
            __tablename__ = "accounts"
            id = Column(Integer)

        class Reflected(Old):
            __table__ = Table("legacy", Old.metadata, autoload_with=None)

        class ShopItem(db.Model):
            id = db.Column(db.Integer)
            parent_id = db.Column(db.ForeignKey("shop_item.id"))

            def __init__(self, parent):
                self.parent_id = parent

        Reflected.anything, ShopItem(parent=1)
        Account.name  # expect: unknown-sqlalchemy-name
        ShopItem.query.filter_by(name="a")  # expect: unknown-sqlalchemy-name
    """
    project.edit({"models.py": models}, rules=RULES)


def test_a_renamed_column_strands_its_users(project):
    user = "from models import User\nUser(name='a')  # expect: unknown-sqlalchemy-name\n"

    project.edit(
        {"models.py": MODELS.replace(" name:", " full_name:")},
        {"models.py": MODELS, "seed.py": user},
        rules=RULES,
    )


def test_plain_models_have_no_query(project):
    project.edit(
        {
            "app.py": """
        from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

        class Base(DeclarativeBase): ...

        class User(Base):
            __tablename__ = "users"
            id: Mapped[int] = mapped_column(primary_key=True)

        User.query.all()  # expect: unknown-sqlalchemy-name
        User.metadata
        """
        }
    )

"""SQLAlchemy's declarative classes, also under Flask-SQLAlchemy and SQLModel."""

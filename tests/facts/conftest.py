import pytest

SHOP = {
    "AGENTS.md": """
        # Rules

        Keep functions short. Run with `API_KEY=abracadabra`, or:

        ```sh
        export DB_PASSWORD=shibboleth
        ```

        Every change to `shop/orders.py` needs a test.
    """,
    "docs/AGENTS.md": "Write in plain words.\n",
    "config.yaml": """
        queue:
          retry_limit: 5
          name: orders
          password: hunter2
          url: amqp://guest:opensesame@broker/
        credentials:
          alice: wonderland
        unrelated:
          colour: red
    """,
    ".env.example": "SHOP_REGION=atlantis\nSHOP_ZONE=lemuria\n",
    "data/rates.csv": "a,1\n",
    "shop/__init__.py": "from shop.store import Store\n",
    "shop/store.py": """
        API_TOKEN = "swordfish"
        PAGE_SIZE = 50


        class Store:
            def __init__(self, dsn: str, password: str | None = "letmein"):
                self.size = 0

            def load_many(self, ids: list[int], *, strict=False) -> list[dict]: ...

            async def flush(self): ...
    """,
    "shop/orders.py": """
        import os

        import httpx
        import yaml
        from pydantic import BaseModel

        from shop import Store
        from shop.store import API_TOKEN

        config = yaml.safe_load(open("config.yaml"))


        def place(ids):
            store = Store("db")
            store.load_many(ids)
            httpx.get("/", headers={"a": API_TOKEN})
            open("data/rates.csv")
            os.getenv("SHOP_REGION")
            return config["queue"]["retry_limit"], config["credentials"]["alice"]
    """,
    "shop/cli.py": "from shop import orders\n\norders.place([1])\n",
    "shop/maps.py": "def place(): ...\n\n\nplace()\n",
    "tests/test_placing.py": "from shop.orders import place\n\n\ndef test_it():\n    place([])\n",
}


@pytest.fixture
def shop(project):
    project.commit({**SHOP, "factlint.toml": f"python = '{project.python}'\n"})
    return project

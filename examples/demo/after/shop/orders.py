import tomllib
from pathlib import Path

import httpx
from pydantic import BaseModel

ROOT = Path(__file__).parent.parent
PRICES = (ROOT / "data" / "price_list.csv").read_text()

with open(ROOT / "config.toml", "rb") as stream:
    CONFIG = tomllib.load(stream)


class Order(BaseModel):
    sku: str

    class Config:
        orm_mode = True


def exchange_rates():
    timeout = CONFIG["rates"]["timeout"]
    return httpx.get(CONFIG["rates"]["url"], timeout=timeout, allow_redirects=True).json()

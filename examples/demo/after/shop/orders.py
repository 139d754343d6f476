import tomllib
from pathlib import Path

import httpx
from pydantic import BaseModel, validator

ROOT = Path(__file__).parent.parent
PRICES = (ROOT / "data" / "price_list.csv").read_text()

with open(ROOT / "config.toml", "rb") as stream:
    CONFIG = tomllib.load(stream)


class Order(BaseModel):
    sku: str

    @validator("sku")
    def upper_case(cls, value):
        return value.upper()


def exchange_rates():
    timeout = CONFIG["rates"]["timeout"]
    return httpx.get(CONFIG["rates"]["url"], timeout=timeout, allow_redirects=True).json()

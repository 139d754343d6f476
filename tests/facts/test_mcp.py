"""`factlint mcp`, driven by the official client over stdio."""

import asyncio
import json
import os

from mcp import Client, StdioServerParameters

from support.cli import FAULT
from support.project import FACTLINT


def test_a_client_gets_facts_and_checks_of_the_tree_as_it_changes(shop):
    arguments = ["mcp", str(shop.root)]
    server = StdioServerParameters(command=FACTLINT, args=arguments, env=dict(os.environ))

    async def converse():
        async with Client(server) as client:

            async def call(tool, **given):
                result = await client.call_tool(tool, given)
                return result.is_error, result.content[0].text

            tools = (await client.list_tools()).tools
            assert {tool.name for tool in tools} == {"check", "facts"}
            assert all(tool.annotations.read_only_hint for tool in tools)
            facts, clean = await asyncio.gather(
                call("facts", paths=["shop/orders.py"]), call("check")
            )
            assert facts == (False, shop.run("facts", "shop/orders.py").stdout)
            assert clean[1].startswith("No errors")

            shop.write({"fault.py": FAULT})
            is_error, report = await call("check", format="json")
            assert not is_error
            assert [finding["claim"] for finding in json.loads(report)["findings"]] == ["parse"]

            is_error, text = await call("facts", paths=["shop/order.py"])
            assert is_error
            assert "closest: shop/orders.py" in text

    asyncio.run(converse())

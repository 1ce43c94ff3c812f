"""Runs a new user's first two turns through one of Hindsight's packages, and prints what the agent was given.

It runs in the environment that `make test` makes for those packages. Each agent's own model is scripted.
"""

import asyncio
import json
import sys

FACT, QUESTION = "I am allergic to shellfish.", "What is the user allergic to?"
TOOL_CALLS = [
    ("hindsight_recall", {"query": QUESTION}),
    ("hindsight_reflect", {"query": QUESTION}),
    ("hindsight_retain", {"content": FACT}),
]


async def langgraph(server, bank, llm_url):
    import hindsight_langgraph as hindsight
    from langgraph.graph import START, MessagesState, StateGraph

    graph = StateGraph(MessagesState).add_sequence(
        [
            ("recall", hindsight.create_recall_node(bank_id=bank, **server)),
            ("retain", hindsight.create_retain_node(bank_id=bank, **server)),
        ]
    )
    agent = graph.add_edge(START, "recall").compile()
    tools = {tool.name: tool for tool in hindsight.create_hindsight_tools(bank_id=bank, **server)}
    for said in (FACT, QUESTION):
        used = {name: await tools[name].ainvoke(arguments) for name, arguments in TOOL_CALLS[:2]}
        state = await agent.ainvoke({"messages": [("user", said)]})
        yield used | {"prompt": " ".join(one.content for one in state["messages"] if one.type == "system")}


async def pydantic_ai(server, bank, llm_url):
    import hindsight_pydantic_ai as hindsight
    from pydantic_ai import Agent
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    def model(messages, info):
        step = len(messages) // 2
        return ModelResponse(
            [ToolCallPart(*TOOL_CALLS[step]) if step < len(TOOL_CALLS) else TextPart("Done.")]
        )

    agent = Agent(
        FunctionModel(model),
        tools=hindsight.create_hindsight_tools(bank_id=bank, **server),
        instructions=[hindsight.memory_instructions(bank_id=bank, **server)],
    )
    for said in (FACT, QUESTION):
        messages = (await agent.run(said)).all_messages()
        returned = [part for one in messages for part in one.parts if part.part_kind == "tool-return"]
        yield {part.tool_name: part.content for part in returned} | {"prompt": messages[0].instructions or ""}


async def openai_agents(server, bank, llm_url):
    import hindsight_openai_agents as hindsight
    from agents import set_tracing_disabled
    from agents.tool_context import ToolContext

    set_tracing_disabled(True)
    tools = {tool.name: tool for tool in hindsight.create_hindsight_tools(bank_id=bank, **server)}
    instructions = hindsight.memory_instructions(bank_id=bank, **server)
    for _ in range(2):
        given = {"prompt": await instructions(None, None)}
        for name, arguments in TOOL_CALLS:
            context = ToolContext(
                None, tool_name=name, tool_call_id="1", tool_arguments=json.dumps(arguments)
            )
            given[name] = await tools[name].on_invoke_tool(context, context.tool_arguments)
        yield given


async def litellm(server, bank, llm_url):
    import hindsight_litellm as hindsight

    def ask(said):
        hindsight.configure(bank_id=bank, sync_storage=True, **server)
        messages = [{"role": "user", "content": said}]
        reply = hindsight.completion(model="openai/echo", api_base=llm_url, api_key="none", messages=messages)
        assert not hindsight.get_pending_storage_errors()
        return {"prompt": reply.choices[0].message.content}

    for said in (FACT, QUESTION):
        yield await asyncio.to_thread(ask, said)


async def main(name, url, key, llm_url, *banks):
    """Waits for a line before each bank, so that the test can change the server's settings."""
    for bank in banks:
        sys.stdin.readline()
        turns = globals()[name]({"hindsight_api_url": url, "api_key": key}, bank, llm_url)
        print("\nturns:", json.dumps([given async for given in turns]), flush=True)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))

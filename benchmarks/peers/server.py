"""A scripted loopback server. The model's name, "ROUNDS-DELAY", says how it behaves."""

import asyncio
import json
import re
from contextlib import suppress


def reply_to(request: dict) -> dict:
    rounds = int(request["model"].split("-")[0])
    done = sum(message["role"] == "assistant" for message in request["messages"])
    name, arguments = "stock_0", {"product_id": f"A{done}", "limit": 3}
    message = {"role": "assistant", "content": None}
    if done == rounds:
        name, arguments = "final_answer", {"answer": "done"}  # how smolagents ends a run
    if any(tool["function"]["name"] == name for tool in request.get("tools", ())):
        function = {"name": name, "arguments": json.dumps(arguments)}
        message["tool_calls"] = [{"id": f"call_{done}", "type": "function", "function": function}]
    else:
        message["content"] = "done"
    finish = "stop" if message["content"] else "tool_calls"
    return {
        "id": f"reply-{done}",
        "object": "chat.completion",
        "created": 1,
        "model": "scripted",
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
    }


async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(asyncio.IncompleteReadError, ConnectionError):
        while True:
            head = await reader.readuntil(b"\r\n\r\n")
            size = int(re.findall(rb"(?i)content-length: (\d+)", head)[0])
            request = json.loads(await reader.readexactly(size))
            await asyncio.sleep(int(request["model"].split("-")[1]) / 1000)
            body = json.dumps(reply_to(request)).encode()
            writer.write(
                b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n"
                b"Content-Length: %d\r\n\r\n%s" % (len(body), body)
            )
    writer.close()


async def main() -> None:
    server = await asyncio.start_server(serve, "127.0.0.1", 0, backlog=1024)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main())

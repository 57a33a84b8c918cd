"""Skills that live elsewhere: in a web service, an MCP server or a folder of Agent Skills."""

"""Skills from elsewhere: a reviewed and versioned folder, an MCP server, or Agent Skills."""

from skillkit.registry.folder import Registry
from skillkit.sources.agent_skills import load_agent_skills
from skillkit.sources.mcp_tools import McpSkills

__all__ = ["McpSkills", "Registry", "load_agent_skills"]

"""Skills from elsewhere: a reviewed and versioned folder, an MCP server, or Agent Skills."""

from skillkit.define.agent_skills import load_agent_skills
from skillkit.define.mcp_client import McpSkills
from skillkit.registry.folder import Registry

__all__ = ["McpSkills", "Registry", "load_agent_skills"]

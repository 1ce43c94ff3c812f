"""What runs beside a coding agent: its hooks, its way to the MCP server, and their set-up."""

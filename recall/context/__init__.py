"""The block that goes into an agent's prompt: the user's profile, and what is relevant now."""

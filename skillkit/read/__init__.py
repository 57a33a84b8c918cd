"""Read a model's reply into an answer or calls. Start with reply.py."""

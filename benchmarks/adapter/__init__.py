"""The data and the recipe of the built-in model's LoRA adapter."""

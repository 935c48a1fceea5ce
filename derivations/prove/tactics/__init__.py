"""Ways of reducing a step to other steps, on terms as they are written."""

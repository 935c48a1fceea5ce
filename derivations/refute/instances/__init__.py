"""Drawing values that satisfy every given: first by construction, then by solving, and always checked again."""

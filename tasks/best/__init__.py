"""The default method: several simple experts, blended into probabilities on held-out recent documents."""

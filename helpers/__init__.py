"""What the notebooks import: data, figures and checks, and one small module for each topic."""

"""The instructor's command: release the notebooks, grade a class, hand the marks back."""

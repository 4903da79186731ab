"""Text, figures and Typst compilation of the PDF handout and answers for a binary lesson."""

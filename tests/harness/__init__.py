"""What the tests drive novelq with."""

"""What a value is: a date, a number, a code or an identifier."""

"""What the checks of PTX share."""

# ptxas converts a float's value, not its bits, if such a store reads its register.
NARROWING_STORE = r"\bst\S*\.b((8|16|32)\s+\S+ \{?%rd|(8|16)\s+\S+ \{?%r)\d"

"""The sections of the skeleton. Each yields its entries lazily, the most telling first."""

"""Parquet files and Arrow data. A library unpacks a column into `vectors`, and `kinds` spells it.

The library is pyarrow, or in the page, where there is none, hyparquet.
"""

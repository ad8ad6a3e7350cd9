"""What an engineer might write in Polars: parse the lines, and store their values as Parquet."""

import sys

import polars as pl

halves = pl.col("line").str.splitn("^", 2).struct
pair = pl.col("pair").str.splitn(":", 2).struct
text = pl.col("text")

if __name__ == "__main__":
    (
        pl.scan_csv(sys.argv[1], has_header=False, separator="\t", quote_char=None, schema={"line": pl.String})
        .select(id=halves[0], pair=halves[1].str.split(";"))
        .explode("pair")
        .select("id", attribute=pair[0], text=pair[1])
        .select(
            "id",
            "attribute",
            value=pl.when(text.str.starts_with('"'))
            .then(pl.concat_list(text.str.strip_chars('"')))
            .otherwise(text.str.split(",")),
        )
        .explode("value")
        .sink_parquet(sys.argv[2])
    )

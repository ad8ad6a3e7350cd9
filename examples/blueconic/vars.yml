processors: {customers: customers_enriched}

"""The dbt docs site, cut down to what an analyst needs: the sources, the rules and the results."""

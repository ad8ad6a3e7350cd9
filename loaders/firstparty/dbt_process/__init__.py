"""What runs in dbt's process, around the plugin. That stays firstparty.dbt_plugin, because each project names it."""

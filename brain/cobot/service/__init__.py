"""The daemon that answers game servers, with its settings, storage, atlas cache and monitoring."""

.PHONY: ensemble-table

ensemble-table: $(BUILD)/bench/thirds ## the ensembles on unseen rows, beside the published figures
	$(BENCH)/ensemble_table.py

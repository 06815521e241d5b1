#include "plugins/compat/licenses.h"

#if SLURM_AT_LEAST(25, 5)

/* Slurm replaces it only under the job write lock, and the list's own lock guards its entries. */
extern list_t *cluster_license_list;

struct visitor {
	license_visitor *visit;
	void *context;
};

static int visit_entry(void *item, void *context)
{
	const licenses_t *license = item;
	const struct visitor *visitor = context;

	if (license->total)
		visitor->visit(visitor->context, license->name, license->total);
	return 0;
}

void compat_visit_license_entries([[maybe_unused]] struct fw_span name, license_visitor *visit,
				  void *context)
{
	if (cluster_license_list)
		(void)list_for_each_ro(cluster_license_list, visit_entry,
				       &(struct visitor){ visit, context });
}

#else

void compat_visit_license_entries(struct fw_span name, license_visitor *visit, void *context)
{
	char *name_copy = xstrndup(name.start, name.length);
	uint32_t total = get_total_license_cnt(name_copy);

	if (total)
		visit(context, name_copy, total);
	xfree(name_copy);
}

#endif

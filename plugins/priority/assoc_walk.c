#include "plugins/priority/assoc_walk.h"

struct walk {
	assoc_visitor visit;
	void *context;
};

uint32_t get_assoc_list_length(void)
{
	return assoc_mgr_assoc_list ? (uint32_t)list_count(assoc_mgr_assoc_list) : 0;
}

static int visit_assoc(void *assoc, void *context)
{
	const struct walk *walk = context;

	walk->visit(assoc, walk->context);
	return 0;
}

void walk_assocs(assoc_visitor visit, void *context)
{
	if (assoc_mgr_assoc_list)
		(void)list_for_each_ro(assoc_mgr_assoc_list, visit_assoc,
				       &(struct walk){ visit, context });
}

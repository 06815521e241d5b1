/*
 * Formats a reservation result for the user: the cause with its numbers, then the suggested
 * options.
 */
#ifndef FAIRWAY_RESERVATION_MESSAGES_H
#define FAIRWAY_RESERVATION_MESSAGES_H

#include "common/reservation/advice.h"

/* Returns whether the reservation does not exist, or PrivateData hides it from requester. */
bool fw_is_name_unknown(const struct fw_cluster *cluster, const struct fw_requester *requester,
			const struct fw_reservation_result *result);

/* Appends the cause, with no full stop. It applies PrivateData only as fw_is_name_unknown does. */
void fw_format_reservation_cause(struct fw_string_buffer *buffer, const struct fw_cluster *cluster,
				 const struct fw_requester *requester,
				 const struct fw_reservation_result *result);

/*
 * Appends the message for a result with a reject reason or a notice. It omits what PrivateData
 * hides from requester, and appends nothing for a notice that is entirely private.
 */
void fw_format_reservation_message(struct fw_string_buffer *buffer,
				   const struct fw_cluster *cluster,
				   const struct fw_requester *requester,
				   const struct fw_reservation_result *result,
				   const struct fw_reservation_advice *advice);

#endif

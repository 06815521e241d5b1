-- The reservation rules that a site would write by hand. They look at no node and no repeat.
local function is_maintenance(reservation)
	return reservation.flags % 2 == 1
end

local function refuse(text)
	slurm.log_user(text)
	return slurm.ERROR
end

local function check_own(job, reservation)
	if not reservation then
		return refuse("There is no reservation " .. job.reservation .. ".")
	elseif job.min_nodes ~= slurm.NO_VAL and job.min_nodes > reservation.node_cnt then
		return refuse("The reservation has " .. reservation.node_cnt .. " nodes.")
	elseif job.time_limit * 60 > reservation.end_time - reservation.start_time then
		return refuse("The job is longer than the reservation.")
	end
	return slurm.SUCCESS
end

function slurm_job_submit(job, partitions, submitter)
	if job.reservation then
		return check_own(job, slurm.reservations[job.reservation])
	end
	local job_end = os.time() + job.time_limit * 60
	for name, reservation in pairs(slurm.reservations) do
		if is_maintenance(reservation) and reservation.start_time < job_end then
			slurm.log_user("The job will wait until after " .. name .. ".")
		end
	end
	return slurm.SUCCESS
end

function slurm_job_modify(update, job, partitions, submitter)
	return slurm.SUCCESS
end

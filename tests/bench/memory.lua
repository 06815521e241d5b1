-- The memory rules that a site would write by hand, for the benchmark's one partition.
local function refuse(text)
	slurm.log_user(text)
	return slurm.ERROR
end

function slurm_job_submit(job, partitions, submitter)
	local memory = job.min_mem_per_node
	if memory == nil and job.min_mem_per_cpu == nil then
		job.min_mem_per_cpu = 4000
		return slurm.SUCCESS
	end
	memory = memory or job.min_mem_per_cpu * job.min_cpus
	if memory == 0 and job.shared ~= 0 then
		return refuse("A request for 0 needs --exclusive.")
	elseif memory > 0 and memory < 20 then
		return refuse("Did you mean " .. memory .. "G?")
	elseif memory > 200000 then
		return refuse("Use --mem=200000M or less.")
	end
	return slurm.SUCCESS
end

function slurm_job_modify(update, job, partitions, submitter)
	return slurm.SUCCESS
end

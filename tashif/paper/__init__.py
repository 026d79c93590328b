"""The paper's text-only experiment, with each figure beside the published one."""

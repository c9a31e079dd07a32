mod container;
mod task_definition;

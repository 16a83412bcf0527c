--!strict
-- Dies like any prey, and hurts like a skull.
return {
	on_hit = require("base:prey").on_hit,
	on_touch = require("base:skull").on_touch,
}

--!strict
-- A part of the last boss that hurts on touch, and that no shot harms.
return { on_touch = require("base:skull").on_touch }

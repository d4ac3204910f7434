/** A lead and two members. Whatever no group may hear holds the word PRIVATE. */
export const TEAM = {
  "SOUL.md": "Lead's soul",
  "MEMORY.md": "PRIVATE lead memory",
  "memory/user/notes.md": "PRIVATE lead note",
  "USER.md": "- **Timezone:** PST (America/Los_Angeles)\n",
  "AGENTS.md": "Root rule\n\n## Every Session\n\n1. Read SOUL.md\n2. Read `MEMORY.md` when alone\n",
  "shared-context/FEEDBACK-LOG.md": "# Feedback\n\n- 2026-01-03: No emoji\n",
  "shared-context/THESIS.md": "The thesis",
  "agents/scout/SOUL.md": "Scout's soul",
  "agents/scout/IDENTITY.md": "Scout's card",
  "agents/scout/AGENTS.md": "Read [the guide](GUIDE.md).\n",
  "agents/scout/GUIDE.md": "Check twice",
  "agents/scout/MEMORY.md": "PRIVATE scout memory",
  "agents/scout/memory/user/notes.md": "PRIVATE scout note",
  "agents/quill/SOUL.md": "Quill's soul",
  "agents/quill/MEMORY.md": "PRIVATE quill memory",
  "ai/foreman.json": {
    version: 1,
    team: { scout: { writes: ["intel/*.md"] }, quill: { writes: ["drafts/"], reads: ["intel/today.md"] } },
  },
};

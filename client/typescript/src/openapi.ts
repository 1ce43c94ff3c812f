// Generated from the OpenAPI file by scripts/generate.js.
export type paths = Record<string, never>;
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** @description A null means the same as leaving the field out. */
        RetainInput: {
            items: components["schemas"]["ItemInput"][];
            /** @description Added to every item's. */
            document_tags?: string[] | null;
            /** @description When to erase it, or `never`. By default, after the bank's `default_lifetime_seconds`. */
            expires_at?: string | "never" | null;
            /** @description Makes an async retain idempotent. */
            operation_id?: string | null;
            async?: boolean | null;
        };
        /** @description A null means the same as leaving the field out. */
        ItemInput: {
            /** @description Prose, Markdown, code, a transcript, messages as an array or as JSON text, or blocks of type `text`, `image` and `file`. */
            content: string | Record<string, never>[] | Record<string, never>;
            /** @description When it was said; by default, now. `unset` is timeless. */
            timestamp?: string | "unset" | null;
            context?: string | null;
            metadata?: {
                [key: string]: string | number | boolean;
            } | null;
            document_id?: string | null;
            entities?: components["schemas"]["EntityInput"][] | null;
            resolve_entities?: boolean | null;
            tags?: string[] | null;
            observation_scopes?: ("combined" | "per_tag" | "all_combinations" | "shared") | string[][] | null;
            /**
             * @description By default, messages are merged into their document, and a string replaces it.
             *
             *     * `replace` - replace
             *     * `append` - append
             * @enum {string|null}
             */
            update_mode?: "replace" | "append" | null;
            /** @description The messages right before `content`, when that is one exchange. */
            follows?: Record<string, never>[] | null;
            /**
             * @description Whether 05/03/2024 has the day or the month first.
             *
             *     * `DMY` - DMY
             *     * `MDY` - MDY
             * @enum {string|null}
             */
            date_order?: "DMY" | "MDY" | null;
            /** @description The name of one of the bank's `retain_strategies`. */
            strategy?: string | null;
            /** @description When to erase it, or `never`. By default, after the bank's `default_lifetime_seconds`. */
            expires_at?: string | "never" | null;
        };
        /** @description A null means the same as leaving the field out. */
        EntityInput: {
            text: string;
            type?: string | null;
        };
        RetainReply: {
            /** @default true */
            success?: boolean;
            bank_id: string;
            items_count: number;
            /** @description Also set when a sync retain has work left. */
            operation_id: string | null;
            operation_ids: string[] | null;
            usage: components["schemas"]["TokenUsage"] | null;
            warnings?: string[];
            /** @description The kinds of secret that were found. */
            redacted?: string[];
            /** @description By replacing a document. An operation's is in its `result_metadata`. */
            memories_removed: number | null;
            /** @description Nothing is left to wait for. */
            is_complete: boolean;
            async: boolean;
        };
        TokenUsage: {
            input_tokens: number;
            output_tokens: number;
            total_tokens: number;
            cached_tokens: number;
            thoughts_tokens: number;
        };
        OperationDetail: {
            id: string;
            operation_id: string;
            /**
             * @description * `pending` - pending
             *     * `processing` - processing
             *     * `completed` - completed
             *     * `failed` - failed
             *     * `cancelled` - cancelled
             *     * `not_found` - not_found
             * @enum {string}
             */
            status: "pending" | "processing" | "completed" | "failed" | "cancelled" | "not_found";
            task_type: string | null;
            operation_type: string | null;
            /** @default 0 */
            items_count?: number;
            mental_model_id: string | null;
            /** Format: date-time */
            created_at: string | null;
            /** Format: date-time */
            updated_at: string | null;
            /** Format: date-time */
            completed_at: string | null;
            /** @description Why it failed, or what it waits for. */
            readonly error_message: string | null;
            retry_count: number | null;
            /** Format: date-time */
            readonly next_retry_at: string | null;
            progress: {
                [key: string]: unknown;
            } | null;
            readonly result_metadata: {
                [key: string]: unknown;
            } | null;
        };
        /** @description A null means the same as leaving the field out. */
        ContextInput: {
            /** @description Only memories that have all of these values. */
            metadata?: {
                [key: string]: string | number | boolean;
            } | null;
            /** @description Only from these documents. */
            document_id?: string[] | null;
            /** @description Only what these speakers said. */
            speaker?: string[] | null;
            /** @description Only what these roles said. */
            role?: ("user" | "assistant" | "tool" | "system" | "other")[] | null;
            /**
             * Format: date-time
             * @description Only from this time.
             */
            start_date?: string | null;
            /**
             * Format: date-time
             * @description Only until this time, and without it.
             */
            end_date?: string | null;
            /**
             * @description `mentioned_at` by default.
             *
             *     * `created_at` - created_at
             *     * `updated_at` - updated_at
             *     * `mentioned_at` - mentioned_at
             *     * `occurred_start` - occurred_start
             *     * `occurred_end` - occurred_end
             * @enum {string|null}
             */
            time_field?: "created_at" | "updated_at" | "mentioned_at" | "occurred_start" | "occurred_end" | null;
            tags?: string[] | null;
            /**
             * @description * `any` - any
             *     * `all` - all
             *     * `any_strict` - any_strict
             *     * `all_strict` - all_strict
             *     * `exact` - exact
             * @enum {string|null}
             */
            tags_match?: "any" | "all" | "any_strict" | "all_strict" | "exact" | null;
            /** @description Leaves `{tags, match}`, nested in and, or and not. */
            tag_groups?: unknown;
            /**
             * Format: date-time
             * @description Only what held at this time.
             */
            as_of?: string | null;
            /** @description With neither this nor `messages`, the block has only the profile. */
            query?: string | null;
            types?: ("world" | "experience" | "observation" | "opinion")[] | null;
            /** @description Leave out what an observation covers. */
            prefer_observations?: boolean | null;
            /**
             * @description * `low` - low
             *     * `mid` - mid
             *     * `high` - high
             * @enum {string|null}
             */
            budget?: "low" | "mid" | "high" | null;
            /** @description For the whole block; 2000 by default. */
            max_tokens?: number | null;
            /** @description The most results to give. */
            limit?: number | null;
            /**
             * Format: date-time
             * @description When the question is asked; by default, now.
             */
            query_timestamp?: string | null;
            /** @description Lifts memories of this time, as a date in the query would. */
            temporal_window?: components["schemas"]["WindowInput"] | null;
            min_scores?: components["schemas"]["Floors"] | null;
            /**
             * @description * `sum` - sum
             *     * `rrf` - rrf
             *     * `interleave` - interleave
             * @enum {string|null}
             */
            fusion?: "sum" | "rrf" | "interleave" | null;
            /** @description Runs the cross-encoder, at ten times the cost. */
            rerank?: boolean | null;
            /** @description The latest messages, in any form that a retain reads. */
            messages?: string | Record<string, never>[] | Record<string, never> | null;
            /** @description The profile's part of that; by default, 650 and the pins, up to half. */
            profile_tokens?: number | null;
            /** @description In place of a query: the latest decisions, and where the last conversation stopped. */
            briefing?: boolean | null;
        };
        /** @description A null means the same as leaving the field out. */
        WindowInput: {
            /** Format: date-time */
            start: string;
            /** Format: date-time */
            end: string;
        };
        /** @description A null means the same as leaving the field out. */
        Floors: {
            /** Format: double */
            semantic?: number | null;
            /** Format: double */
            keyword?: number | null;
            /** Format: double */
            reranker?: number | null;
            /** Format: double */
            final?: number | null;
        };
        ContextReply: {
            /** @description For the prompt. It is empty when there is nothing to tell. */
            text: string;
            tokens: number;
            /** @description What was searched for. */
            query: string;
            profile: components["schemas"]["ProfileEntry"][];
            /** @description In the block's order. */
            relevant: components["schemas"]["RelevantMemory"][];
            readonly warnings: string[];
        };
        ProfileEntry: {
            /** @description Of the memory that it is, or is a sentence of. */
            id: string;
            /**
             * @description * `vital` - vital
             *     * `pinned` - pinned
             *     * `identity` - identity
             *     * `instruction` - instruction
             *     * `preference` - preference
             * @enum {string}
             */
            section: "vital" | "pinned" | "identity" | "instruction" | "preference";
            text: string;
            /** Format: date-time */
            mentioned_at: string | null;
            outdated: components["schemas"]["Outdated"] | null;
        };
        Outdated: {
            /**
             * @description `maybe` is a guess.
             *
             *     * `wholly` - wholly
             *     * `partly` - partly
             *     * `maybe` - maybe
             * @enum {string}
             */
            extent: "wholly" | "partly" | "maybe";
            /** Format: date-time */
            since: string | null;
            replaced_by: components["schemas"]["Successor"][];
        };
        Successor: {
            id: string;
            text: string;
        };
        /** @description Describes what `memory_fields` builds. A serializer would take a tenth of a recall's time to do it. */
        RelevantMemory: {
            id: string;
            /** @description As much of it as the block gives. */
            text: string;
            type: string;
            origin: string;
            readonly entities: string[];
            speaker: string;
            /** @description user, assistant, tool, system or other. */
            role: string;
            /** @description Its document's title and the headings above it. */
            heading: string;
            /** @description Its item's, and then its heading. */
            context: string;
            /** Format: date-time */
            occurred_start: string | null;
            /** Format: date-time */
            occurred_end: string | null;
            /** Format: date-time */
            mentioned_at: string | null;
            /** @description How often these words were said, counted up to 1,000. */
            copies: number;
            /**
             * Format: date-time
             * @description When they were last said.
             */
            last_mentioned_at: string | null;
            document_id: string | null;
            readonly chunk_id: string | null;
            readonly metadata: {
                [key: string]: string;
            };
            readonly tags: string[];
            /** @description What it was derived from. */
            readonly source_memory_ids: string[];
            /** @description The same, for an observation or an opinion. */
            readonly source_fact_ids: string[] | null;
            /** @description `superseded` if it no longer held at the time asked about. */
            state: string;
            pinned: boolean;
            /** Format: date-time */
            valid_from: string | null;
            /** Format: date-time */
            valid_until: string | null;
            proof_count: number;
            /**
             * Format: double
             * @description An opinion's.
             */
            confidence: number | null;
            /** @description Its chunk's, if any. */
            attachments?: components["schemas"]["AttachmentRow"][];
            /**
             * @description Why it is there.
             *
             *     * `match` - match
             *     * `conversation` - conversation
             *     * `reply` - reply
             *     * `neighbour` - neighbour
             *     * `update` - update
             *     * `decision` - decision
             * @enum {string}
             */
            reason: "match" | "conversation" | "reply" | "neighbour" | "update" | "decision";
            /**
             * Format: double
             * @description Null unless the reason is `match`.
             */
            score: number | null;
            outdated: components["schemas"]["Outdated"] | null;
        };
        AttachmentRow: {
            /** @description As in its placeholder in the text. */
            id: string;
            hash: string;
            kind: string;
            media_type: string;
            byte_size: number;
            filename: string | null;
            url: string;
        };
        /** @description A null means the same as leaving the field out. */
        RecallInput: {
            /** @description Only memories that have all of these values. */
            metadata?: {
                [key: string]: string | number | boolean;
            } | null;
            /** @description Only from these documents. */
            document_id?: string[] | null;
            /** @description Only what these speakers said. */
            speaker?: string[] | null;
            /** @description Only what these roles said. */
            role?: ("user" | "assistant" | "tool" | "system" | "other")[] | null;
            /**
             * Format: date-time
             * @description Only from this time.
             */
            start_date?: string | null;
            /**
             * Format: date-time
             * @description Only until this time, and without it.
             */
            end_date?: string | null;
            /**
             * @description `mentioned_at` by default.
             *
             *     * `created_at` - created_at
             *     * `updated_at` - updated_at
             *     * `mentioned_at` - mentioned_at
             *     * `occurred_start` - occurred_start
             *     * `occurred_end` - occurred_end
             * @enum {string|null}
             */
            time_field?: "created_at" | "updated_at" | "mentioned_at" | "occurred_start" | "occurred_end" | null;
            tags?: string[] | null;
            /**
             * @description * `any` - any
             *     * `all` - all
             *     * `any_strict` - any_strict
             *     * `all_strict` - all_strict
             *     * `exact` - exact
             * @enum {string|null}
             */
            tags_match?: "any" | "all" | "any_strict" | "all_strict" | "exact" | null;
            /** @description Leaves `{tags, match}`, nested in and, or and not. */
            tag_groups?: unknown;
            /**
             * Format: date-time
             * @description Only what held at this time.
             */
            as_of?: string | null;
            query: string;
            types?: ("world" | "experience" | "observation" | "opinion")[] | null;
            /** @description Leave out what an observation covers. */
            prefer_observations?: boolean | null;
            /**
             * @description * `low` - low
             *     * `mid` - mid
             *     * `high` - high
             * @enum {string|null}
             */
            budget?: "low" | "mid" | "high" | null;
            /** @description For the results' texts; 4096 by default. */
            max_tokens?: number | null;
            /** @description The most results to give. */
            limit?: number | null;
            /**
             * Format: date-time
             * @description When the question is asked; by default, now.
             */
            query_timestamp?: string | null;
            /** @description Lifts memories of this time, as a date in the query would. */
            temporal_window?: components["schemas"]["WindowInput"] | null;
            min_scores?: components["schemas"]["Floors"] | null;
            include?: components["schemas"]["Include"] | null;
            /**
             * @description * `sum` - sum
             *     * `rrf` - rrf
             *     * `interleave` - interleave
             * @enum {string|null}
             */
            fusion?: "sum" | "rrf" | "interleave" | null;
            /** @description Runs the cross-encoder, at ten times the cost. */
            rerank?: boolean | null;
            trace?: boolean | null;
        };
        Include: {
            /** @description Included unless this is null. */
            entities?: components["schemas"]["TokenAllowance"] | null;
            chunks?: components["schemas"]["TokenAllowance"] | null;
            source_facts?: components["schemas"]["SourceAllowance"] | null;
        };
        /** @description A null means the same as leaving the field out. */
        TokenAllowance: {
            max_tokens?: number | null;
        };
        /** @description A null means the same as leaving the field out. */
        SourceAllowance: {
            max_tokens?: number | null;
            max_tokens_per_observation?: number | null;
        };
        RecallReply: {
            results: components["schemas"]["RecallResult"][];
            entities: {
                [key: string]: unknown;
            } | null;
            chunks: {
                [key: string]: unknown;
            } | null;
            source_facts: {
                [key: string]: unknown;
            } | null;
            source_facts_truncated: boolean | null;
            trace: {
                [key: string]: unknown;
            } | null;
            /** @description Stages skipped, and any cut. */
            warnings: string[];
        };
        /** @description Describes what `memory_fields` builds. A serializer would take a tenth of a recall's time to do it. */
        RecallResult: {
            id: string;
            text: string;
            type: string;
            origin: string;
            readonly entities: string[];
            speaker: string;
            /** @description user, assistant, tool, system or other. */
            role: string;
            /** @description Its document's title and the headings above it. */
            heading: string;
            /** @description Its item's, and then its heading. */
            context: string;
            /** Format: date-time */
            occurred_start: string | null;
            /** Format: date-time */
            occurred_end: string | null;
            /** Format: date-time */
            mentioned_at: string | null;
            /** @description How often these words were said, counted up to 1,000. */
            copies: number;
            /**
             * Format: date-time
             * @description When they were last said.
             */
            last_mentioned_at: string | null;
            document_id: string | null;
            readonly chunk_id: string | null;
            readonly metadata: {
                [key: string]: string;
            };
            readonly tags: string[];
            /** @description What it was derived from. */
            readonly source_memory_ids: string[];
            /** @description The same, for an observation or an opinion. */
            readonly source_fact_ids: string[] | null;
            /** @description `superseded` if it no longer held at the time asked about. */
            state: string;
            pinned: boolean;
            /** Format: date-time */
            valid_from: string | null;
            /** Format: date-time */
            valid_until: string | null;
            proof_count: number;
            /**
             * Format: double
             * @description An opinion's.
             */
            confidence: number | null;
            scores: components["schemas"]["Scores"];
            /** @description Its chunk's, if any. */
            attachments?: components["schemas"]["AttachmentRow"][];
        };
        Scores: {
            /** Format: double */
            final: number;
            /** Format: double */
            reranker: number | null;
            /** Format: double */
            semantic: number | null;
            /** Format: double */
            keyword: number | null;
        };
        /** @description A null means the same as leaving the field out. */
        ReflectInput: {
            /** @description Only memories that have all of these values. */
            metadata?: {
                [key: string]: string | number | boolean;
            } | null;
            /** @description Only from these documents. */
            document_id?: string[] | null;
            /** @description Only what these speakers said. */
            speaker?: string[] | null;
            /** @description Only what these roles said. */
            role?: ("user" | "assistant" | "tool" | "system" | "other")[] | null;
            /**
             * Format: date-time
             * @description Only from this time.
             */
            start_date?: string | null;
            /**
             * Format: date-time
             * @description Only until this time, and without it.
             */
            end_date?: string | null;
            /**
             * @description `mentioned_at` by default.
             *
             *     * `created_at` - created_at
             *     * `updated_at` - updated_at
             *     * `mentioned_at` - mentioned_at
             *     * `occurred_start` - occurred_start
             *     * `occurred_end` - occurred_end
             * @enum {string|null}
             */
            time_field?: "created_at" | "updated_at" | "mentioned_at" | "occurred_start" | "occurred_end" | null;
            tags?: string[] | null;
            /**
             * @description * `any` - any
             *     * `all` - all
             *     * `any_strict` - any_strict
             *     * `all_strict` - all_strict
             *     * `exact` - exact
             * @enum {string|null}
             */
            tags_match?: "any" | "all" | "any_strict" | "all_strict" | "exact" | null;
            /** @description Leaves `{tags, match}`, nested in and, or and not. */
            tag_groups?: unknown;
            /**
             * Format: date-time
             * @description Only what held at this time.
             */
            as_of?: string | null;
            query: string;
            context?: string | null;
            /**
             * @description At most 2, 4 or 6 steps.
             *
             *     * `low` - low
             *     * `mid` - mid
             *     * `high` - high
             * @enum {string|null}
             */
            budget?: "low" | "mid" | "high" | null;
            /** @description For the answer; 4096 by default. */
            max_tokens?: number | null;
            /** @description A JSON Schema for `structured_output`. */
            response_schema?: {
                [key: string]: unknown;
            } | null;
            fact_types?: ("world" | "experience" | "observation" | "opinion")[] | null;
            apply_all_directives?: boolean | null;
            exclude_mental_models?: boolean | null;
            exclude_mental_model_ids?: string[] | null;
            include?: components["schemas"]["ReflectInclude"] | null;
        };
        /** @description A null means the same as leaving the field out. */
        ReflectInclude: {
            /** @description Adds `based_on`. */
            facts?: {
                [key: string]: unknown;
            } | null;
            /** @description Adds `trace`. */
            tool_calls?: components["schemas"]["ToolCalls"] | null;
        };
        /** @description A null means the same as leaving the field out. */
        ToolCalls: {
            output?: boolean | null;
        };
        ReflectReply: {
            text: string;
            based_on: {
                [key: string]: unknown;
            } | null;
            /** @description Those formed or weighed again. */
            opinions: {
                [key: string]: unknown;
            }[];
            structured_output: unknown;
            structured_output_error: string | null;
            usage: components["schemas"]["TokenUsage"];
            trace: {
                [key: string]: unknown;
            } | null;
        };
        MemoryRowPage: {
            total: number;
            limit: number;
            offset: number;
            items: components["schemas"]["MemoryRow"][];
        };
        MemoryRow: {
            /** Format: uuid */
            id: string;
            text: string;
            origin: string;
            speaker: string;
            role: string;
            heading: string;
            readonly context: string;
            readonly date: string;
            /** Format: date-time */
            mentioned_at: string | null;
            /** Format: date-time */
            occurred_start: string | null;
            /** Format: date-time */
            occurred_end: string | null;
            document_id: string | null;
            readonly chunk_id: string | null;
            readonly tags: string[];
            readonly metadata: {
                [key: string]: string;
            };
            proof_count: number;
            source_memory_ids: string[];
            /**
             * @description * `valid` - valid
             *     * `superseded` - superseded
             *     * `invalidated` - invalidated
             * @enum {string}
             */
            state: "valid" | "superseded" | "invalidated";
            readonly pinned: boolean;
            /**
             * Format: date-time
             * @description Its item's. An observation goes with any of its sources.
             */
            expires_at: string | null;
            /** Format: date-time */
            valid_from: string | null;
            /** Format: date-time */
            valid_until: string | null;
            /** Format: date-time */
            invalidated_at: string | null;
            readonly invalidation_reason: string | null;
            /** Format: date-time */
            edited_at: string | null;
            /**
             * Format: double
             * @description An opinion's.
             */
            confidence: number | null;
            /** Format: date-time */
            consolidation_failed_at: string | null;
            consolidation_error: string;
            /** Format: date-time */
            consolidated_at: string | null;
            /** Format: date-time */
            created_at: string;
            /** Format: date-time */
            updated_at: string;
            fact_type: string;
            readonly entities: string;
        };
        /** @description A null means the same as leaving the field out. */
        MemoryChange: {
            text?: string | null;
            context?: string | null;
            /**
             * @description * `world` - world
             *     * `experience` - experience
             * @enum {string|null}
             */
            fact_type?: "world" | "experience" | null;
            /** Format: date-time */
            mentioned_at?: string | null;
            /**
             * Format: date-time
             * @description An empty string clears the date.
             */
            occurred_start?: string | null;
            /** Format: date-time */
            occurred_end?: string | null;
            entities?: string[] | null;
            /**
             * @description True; no longer true; never true.
             *
             *     * `valid` - valid
             *     * `superseded` - superseded
             *     * `invalidated` - invalidated
             * @enum {string|null}
             */
            state?: "valid" | "superseded" | "invalidated" | null;
            /**
             * Format: date-time
             * @description With `superseded`; by default, now.
             */
            valid_until?: string | null;
            reason?: string | null;
            /** @description Whether every context of its scope has it. */
            pinned?: boolean | null;
            /** @description Puts a line in the profile, or takes it out. */
            in_profile?: boolean | null;
            /** @description Its words; by default, all of the text. */
            profile_line?: string | null;
            /**
             * @description Where it goes.
             *
             *     * `vital` - vital
             *     * `identity` - identity
             *     * `instruction` - instruction
             *     * `preference` - preference
             * @enum {string|null}
             */
            profile_section?: "vital" | "identity" | "instruction" | "preference" | null;
        };
        MemoryChanged: {
            /** @description For a dry run. */
            would_change?: components["schemas"]["WouldChange"];
            /** Format: uuid */
            id: string;
            text: string;
            origin: string;
            speaker: string;
            role: string;
            heading: string;
            readonly context: string;
            readonly date: string;
            /** Format: date-time */
            mentioned_at: string | null;
            /** Format: date-time */
            occurred_start: string | null;
            /** Format: date-time */
            occurred_end: string | null;
            document_id: string | null;
            readonly chunk_id: string | null;
            readonly tags: string[];
            readonly metadata: {
                [key: string]: string;
            };
            proof_count: number;
            source_memory_ids: string[];
            /**
             * @description * `valid` - valid
             *     * `superseded` - superseded
             *     * `invalidated` - invalidated
             * @enum {string}
             */
            state: "valid" | "superseded" | "invalidated";
            readonly pinned: boolean;
            /**
             * Format: date-time
             * @description Its item's. An observation goes with any of its sources.
             */
            expires_at: string | null;
            /** Format: date-time */
            valid_from: string | null;
            /** Format: date-time */
            valid_until: string | null;
            /** Format: date-time */
            invalidated_at: string | null;
            readonly invalidation_reason: string | null;
            /** Format: date-time */
            edited_at: string | null;
            /**
             * Format: double
             * @description An opinion's.
             */
            confidence: number | null;
            /** Format: date-time */
            consolidation_failed_at: string | null;
            consolidation_error: string;
            /** Format: date-time */
            consolidated_at: string | null;
            /** Format: date-time */
            created_at: string;
            /** Format: date-time */
            updated_at: string;
            type: string;
            readonly entities: string[];
        };
        WouldChange: {
            count: number;
            /** @description The first 100. */
            memories: components["schemas"]["ChangedMemory"][];
            /** @description That would go, and be written again. */
            mental_model_versions: number;
        };
        ChangedMemory: {
            /** Format: uuid */
            id: string;
            origin: string;
            text: string;
            /** @description The fields that would change. */
            readonly changed: string[];
            /** @description Their new values, or null if the memory would go. */
            readonly after: {
                [key: string]: unknown;
            } | null;
        };
        /** @description A null means the same as leaving the field out. */
        DescriptionInput: {
            /** @description Only memories that have all of these values. */
            metadata?: {
                [key: string]: string | number | boolean;
            } | null;
            /** @description Only from these documents. */
            document_id?: string[] | null;
            /** @description Only what these speakers said. */
            speaker?: string[] | null;
            /** @description Only what these roles said. */
            role?: ("user" | "assistant" | "tool" | "system" | "other")[] | null;
            /**
             * Format: date-time
             * @description Only from this time.
             */
            start_date?: string | null;
            /**
             * Format: date-time
             * @description Only until this time, and without it.
             */
            end_date?: string | null;
            /**
             * @description `mentioned_at` by default.
             *
             *     * `created_at` - created_at
             *     * `updated_at` - updated_at
             *     * `mentioned_at` - mentioned_at
             *     * `occurred_start` - occurred_start
             *     * `occurred_end` - occurred_end
             * @enum {string|null}
             */
            time_field?: "created_at" | "updated_at" | "mentioned_at" | "occurred_start" | "occurred_end" | null;
            tags?: string[] | null;
            /**
             * @description * `any` - any
             *     * `all` - all
             *     * `any_strict` - any_strict
             *     * `all_strict` - all_strict
             *     * `exact` - exact
             * @enum {string|null}
             */
            tags_match?: "any" | "all" | "any_strict" | "all_strict" | "exact" | null;
            /** @description Leaves `{tags, match}`, nested in and, or and not. */
            tag_groups?: unknown;
            /** @description What has these words, or is about this. */
            query?: string | null;
            /** @description An entity's id, name or alias. */
            entity?: string | null;
            /**
             * @description The most passages to match.
             * @default 200
             */
            limit?: number;
        };
        ForgetPreview: {
            /** @description For the call that erases. */
            readonly memory_ids: string[];
            memories: components["schemas"]["Doomed"][];
            /** @description If not, erase these and preview again. */
            is_complete: boolean;
        };
        Doomed: {
            /** Format: uuid */
            id: string;
            text: string;
            origin: string;
            /** @description If not, it goes along with one that did. */
            readonly matched: boolean;
            /**
             * @description Where it fits, or that it is a `reply`, `follows` on, or was `derived` from one that goes.
             * @enum {string}
             */
            readonly reason: "match" | "heading" | "context" | "reply" | "follows" | "derived";
            heading: string;
            /** Format: date-time */
            mentioned_at: string | null;
            document_id: string | null;
            readonly tags: string[];
        };
        /** @description A null means the same as leaving the field out. */
        ForgetInput: {
            memory_ids: string[];
            /** @description Erase only what has all of these. */
            tags?: string[] | null;
            /**
             * @description * `any_strict` - any_strict
             *     * `all_strict` - all_strict
             *     * `exact` - exact
             * @enum {string|null}
             */
            tags_match?: "any_strict" | "all_strict" | "exact" | null;
        };
        ForgetReply: {
            /** @default true */
            success?: boolean;
            message: string;
            deleted_count: number;
            /** @description Those that were gone already, or lie outside the tags. */
            readonly not_found: string[];
        };
        /** @description A null means the same as leaving the field out. */
        ChecksInput: {
            /** @description By default, the saved checks. */
            cases?: components["schemas"]["CaseInput"][] | null;
        };
        /** @description A null means the same as leaving the field out. */
        CaseInput: {
            /** @description Only memories that have all of these values. */
            metadata?: {
                [key: string]: string | number | boolean;
            } | null;
            /** @description Only from these documents. */
            document_id?: string[] | null;
            /** @description Only what these speakers said. */
            speaker?: string[] | null;
            /** @description Only what these roles said. */
            role?: ("user" | "assistant" | "tool" | "system" | "other")[] | null;
            /**
             * Format: date-time
             * @description Only from this time.
             */
            start_date?: string | null;
            /**
             * Format: date-time
             * @description Only until this time, and without it.
             */
            end_date?: string | null;
            /**
             * @description `mentioned_at` by default.
             *
             *     * `created_at` - created_at
             *     * `updated_at` - updated_at
             *     * `mentioned_at` - mentioned_at
             *     * `occurred_start` - occurred_start
             *     * `occurred_end` - occurred_end
             * @enum {string|null}
             */
            time_field?: "created_at" | "updated_at" | "mentioned_at" | "occurred_start" | "occurred_end" | null;
            tags?: string[] | null;
            /**
             * @description * `any` - any
             *     * `all` - all
             *     * `any_strict` - any_strict
             *     * `all_strict` - all_strict
             *     * `exact` - exact
             * @enum {string|null}
             */
            tags_match?: "any" | "all" | "any_strict" | "all_strict" | "exact" | null;
            /** @description Leaves `{tags, match}`, nested in and, or and not. */
            tag_groups?: unknown;
            /**
             * Format: date-time
             * @description Only what held at this time.
             */
            as_of?: string | null;
            /** @description With neither this nor `messages`, the block has only the profile. */
            query?: string | null;
            types?: ("world" | "experience" | "observation" | "opinion")[] | null;
            /** @description Leave out what an observation covers. */
            prefer_observations?: boolean | null;
            /**
             * @description * `low` - low
             *     * `mid` - mid
             *     * `high` - high
             * @enum {string|null}
             */
            budget?: "low" | "mid" | "high" | null;
            /** @description For the whole block; 2000 by default. */
            max_tokens?: number | null;
            /** @description The most results to give. */
            limit?: number | null;
            /**
             * Format: date-time
             * @description When the question is asked; by default, now.
             */
            query_timestamp?: string | null;
            /** @description Lifts memories of this time, as a date in the query would. */
            temporal_window?: components["schemas"]["WindowInput"] | null;
            min_scores?: components["schemas"]["Floors"] | null;
            /**
             * @description * `sum` - sum
             *     * `rrf` - rrf
             *     * `interleave` - interleave
             * @enum {string|null}
             */
            fusion?: "sum" | "rrf" | "interleave" | null;
            /** @description Runs the cross-encoder, at ten times the cost. */
            rerank?: boolean | null;
            /** @description The latest messages, in any form that a retain reads. */
            messages?: string | Record<string, never>[] | Record<string, never> | null;
            /** @description The profile's part of that; by default, 650 and the pins, up to half. */
            profile_tokens?: number | null;
            /** @description In place of a query: the latest decisions, and where the last conversation stopped. */
            briefing?: boolean | null;
            name?: string | null;
            bank?: string | null;
            must_contain?: string[][] | null;
            must_not_contain?: string[][] | null;
        };
        CheckReport: {
            /** @description Whether all of them did. */
            passed: boolean;
            results: components["schemas"]["CheckResult"][];
        };
        CheckResult: {
            name: string;
            passed: boolean;
            /** @description What was missing or unwanted, or where the memory came. */
            detail: string;
            readonly warnings: string[];
        };
        ExtractReply: {
            operation_id: string;
            chunks_count: number;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export type operations = Record<string, never>;

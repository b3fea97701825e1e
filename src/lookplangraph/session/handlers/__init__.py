"""What a session understands for itself, because it is about the queue, the history or the store.

Each file has the patterns for one kind of sentence, and the code that acts on a match. The router
tries `commands` as soon as words arrive. The dialogue tries the others before it gives a sentence
to the agent's reader: `history_questions`, `corrections`, `taught_words`, `schedules` and
`preferences`.
"""

"""Delivery notes, purchase orders and chats, drawn as their templates say."""

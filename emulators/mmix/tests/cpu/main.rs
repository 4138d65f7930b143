mod generate;
mod tiers;
mod values;
